#include "io/scene/stored.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <yaml.h>

#include "io/mesh/series_files.h"
#include "io/yaml/document.h"

static bool emit_node(yaml_emitter_t *out, const Node *node);

static bool emit_children(yaml_emitter_t *out, const Node *node) {
    for (const Node *child = node->first; child; child = child->next)
        if ((child->key && !emit_node(out, child->key)) || !emit_node(out, child))
            return false;
    return true;
}

static bool emit_node(yaml_emitter_t *out, const Node *node) {
    yaml_event_t e;
    if (node->kind == NODE_MAP)
        return yaml_mapping_start_event_initialize(&e, NULL, NULL, true, YAML_ANY_MAPPING_STYLE) &&
               yaml_emitter_emit(out, &e) && emit_children(out, node) &&
               yaml_mapping_end_event_initialize(&e) && yaml_emitter_emit(out, &e);
    if (node->kind == NODE_LIST)
        return yaml_sequence_start_event_initialize(&e, NULL, NULL, true,
                                                    YAML_ANY_SEQUENCE_STYLE) &&
               yaml_emitter_emit(out, &e) && emit_children(out, node) &&
               yaml_sequence_end_event_initialize(&e) && yaml_emitter_emit(out, &e);
    const bool is_text = node->kind == NODE_TEXT;
    return yaml_scalar_event_initialize(
               &e, NULL, NULL, (const yaml_char_t *)(is_text ? node->text : "~"), -1, true, true,
               is_text ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE) &&
           yaml_emitter_emit(out, &e);
}

static bool write_node(FILE *file, const Node *node) {
    yaml_emitter_t out;
    yaml_event_t e;
    if (!yaml_emitter_initialize(&out))
        return false;
    yaml_emitter_set_output_file(&out, file);
    const bool written =
        yaml_stream_start_event_initialize(&e, YAML_UTF8_ENCODING) && yaml_emitter_emit(&out, &e) &&
        yaml_document_start_event_initialize(&e, NULL, NULL, NULL, true) &&
        yaml_emitter_emit(&out, &e) && emit_node(&out, node) &&
        yaml_document_end_event_initialize(&e, true) && yaml_emitter_emit(&out, &e);
    yaml_emitter_delete(&out);
    return written;
}

static bool node_to_yaml(const Node *node, char **text, WispError *error) {
    size_t size;
    FILE *file = open_memstream(text, &size);
    const bool written = file && write_node(file, node);
    return (file && fclose(file) == 0 && written) ||
           error_set(error, WISP_FAILED, "the host is out of memory");
}

/* A stored path is absolute, unless it names a built-in mesh. */
static bool is_available(const Node *obstacle, Warnings *warnings) {
    const Node *mesh = node_child(obstacle, "mesh");
    const Node *file = node_child(mesh ? mesh : node_child(obstacle, "polygon"), "file");
    if (!file || file->text[0] != '/' || access(file->text, R_OK) == 0)
        return true;
    const char *cause = strerror(errno);
    MeshFiles files;
    if (mesh_path_is_series(file->text) && mesh_files_find(&files, file->text, &(WispError){0}))
        return true;
    node_warn(&(Node){.source = file->source}, warnings, "obstacle '%s' is left out: %s: %s",
              node_nearest(obstacle, "name")->text, file->text, cause);
    return false;
}

static bool leave_out_missing(Node *obstacles, StoredScene *stored, WispError *error) {
    bool any = false;
    for (Node **link = &obstacles->first; *link;)
        if (is_available(*link, &stored->left_out)) {
            link = &(*link)->next;
        } else {
            *link = (*link)->next;
            any = true;
        }
    return !any || node_to_yaml(obstacles, &stored->obstacles, error);
}

bool scene_inspect_stored(const char *yaml, const char *name, StoredScene *stored,
                          WispError *error) {
    *stored = (StoredScene){0};
    Document d = {0};
    bool ok = document_parse(&d, yaml, strlen(yaml), name, error);
    Node *obstacles = (Node *)node_child(d.root, "obstacles");
    stored->has_region = node_child(node_child(d.root, "particles"), "region") != NULL;
    stored->has_forces = node_child(d.root, "forces") != NULL;
    ok = ok && (!obstacles || leave_out_missing(obstacles, stored, error));
    document_free(&d);
    return ok;
}
