"""Seeded damage to closed meshes, of the kinds that scans and careless edits leave."""

from collections import defaultdict

import numpy as np
from meshes import area_vectors


class Damage:
    """Holds a closed mesh by its vertices and faces, and what has been removed and added."""

    def __init__(self, triangles, seed):
        self.rng = np.random.default_rng(seed)
        corners = triangles.reshape(-1, 3).round(9) + 0.0
        self.vertices, faces = np.unique(corners, axis=0, return_inverse=True)
        self.faces = np.array([face for face in faces.reshape(-1, 3) if len(set(face)) == 3])
        self.kept = np.ones(len(self.faces), bool)
        self.added = []
        self.neighbours = defaultdict(set)
        self.normals = np.zeros_like(self.vertices)
        for face, area in zip(self.faces, area_vectors(self.vertices[self.faces]), strict=True):
            self.normals[face] += area
            for vertex in face:
                self.neighbours[vertex] |= set(face) - {vertex}
        self.normals /= np.linalg.norm(self.normals, axis=1, keepdims=True)

    def cut_hole(self, size):
        """Removes the faces nearest to a random one, and returns an edge of the last of them."""
        middles = self.vertices[self.faces].mean(1)
        nearest = np.argsort(np.linalg.norm(middles - self.rng.choice(middles), axis=1))[:size]
        self.kept[nearest] = False
        return list(self.rng.permutation(self.faces[nearest[-1]])[:2])

    def any_edge(self):
        return list(self.rng.permutation(self.rng.choice(self.faces))[:2])

    def walk(self, edge, steps):
        """A path along edges that starts with this one."""
        path = list(edge)
        for _ in range(steps):
            if choices := sorted(self.neighbours[path[-1]] - set(path)):
                path.append(self.rng.choice(choices))
        return path

    def lifted(self, path, height):
        tilt = self.rng.normal(0, 0.3, 3)
        return self.vertices[path] + height * (self.normals[path] + tilt)

    def add_fan(self, path, height):
        tip = self.lifted(path, height).mean(0)
        self.added += [[*self.vertices[path[i : i + 2]], tip] for i in range(len(path) - 1)]

    def add_strip(self, path, height):
        low, high = self.vertices[path], self.lifted(path, height)
        for i in range(len(path) - 1):
            self.added += [[low[i], low[i + 1], high[i + 1]], [low[i], high[i + 1], high[i]]]

    def add_chords(self, path, _):
        """Triangles between vertices that the mesh has, as where two scans were zipped together."""
        self.added += [self.vertices[path[i : i + 3]] for i in range(len(path) - 2)]

    def triangles(self):
        """With some faces repeated and half of them flipped, in any order."""
        mesh = np.concatenate(
            [self.vertices[self.faces[self.kept]], np.reshape(self.added, (-1, 3, 3))]
        )
        mesh = np.concatenate([mesh, self.rng.choice(mesh, 10)])
        flips = self.rng.random(len(mesh)) < 0.5
        return self.rng.permutation(np.where(flips[:, None, None], mesh[:, ::-1], mesh))
