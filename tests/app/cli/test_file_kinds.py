"""A file of the wrong kind is named as what it is, with what to do."""

import pytest

AS_MESH = ("check", "plume", "--set=obstacles=[{mesh: {file: FILE}}]")
GLB = b"glTF\x02\0\0\0" + bytes(200)


@pytest.mark.parametrize(
    ("name", "content", "command", "words"),
    [
        ("a.glb", GLB, AS_MESH, "a glTF model, not a mesh that wisp reads; export it as OBJ"),
        ("a.obj", GLB, AS_MESH, "a glTF model"),
        ("a.gltf", '{"asset": {"version": "2.0"}}', AS_MESH, "a glTF model"),
        ("a.fbx", b"Kaydara FBX Binary  \0" + bytes(99), AS_MESH, "an FBX model"),
        ("a.obj", "v 0 0 0\nv 1 0 0\n", ("run", "FILE"), "an OBJ mesh, not a scene"),
        ("a.yaml", "time: {frames: 1}", ("plot", "FILE"), "a scene, not a frame file; 'wisp run'"),
        ("a.yaml", "time: {frames: 1}", ("solve", "FILE"), "a scene, not a matrix"),
        ("a.vdb", b" BDV\0\0\0\0", ("render", "FILE", "-o", "x.png"), "an OpenVDB volume"),
    ],
)
def test_it_is_named(wisp, name, content, command, words):
    wisp.write(name, content)
    assert f"{name}: this is {words}" in wisp.refusal(*(w.replace("FILE", name) for w in command))


def test_a_frame_file_is_no_scene(wisp):
    wisp("run", "plume2d", "--resolution=12", "--frames=0", "-o", "out.h5")
    assert "an HDF5 file, not a scene; 'wisp view'" in wisp.refusal("run", "out.h5")
