/* Prints the table of scene keys as a JSON Schema, which is docs/scene.schema.json. */
#include <stdio.h>
#include <string.h>

#include "io/formula/functions.h"
#include "io/scene/keys.h"

static const int variable_sets[] = {0, USES_SPACE, USES_TIME, USES_SPACE | USES_TIME};

static ShortText formula_name(int variables) {
    ShortText name = {"constant"};
    if (variables)
        text_format(name.text, sizeof name.text, "formula_%s%s",
                    variables & USES_SPACE ? "xyz" : "", variables & USES_TIME ? "t" : "");
    return name;
}

/* A pattern can check a formula's names and characters, though not its grammar. */
static void print_formula(int variables) {
    printf("    \"%s\": {\"type\": \"string\", \"maxLength\": %d, \"pattern\": "
           "\"^(?:[-+*/^()<>=!&|?:,.0-9\\\\s]|[0-9.][eE](?=[-+0-9])|\\\\b(?:pi|e",
           formula_name(variables).text, FORMULA_MAX_LENGTH);
    for (int n = 0; variables >> n; n++)
        if (variables >> n & 1)
            printf("|%c", FORMULA_VARIABLES[n]);
    for (const FormulaFunction *f = formula_functions; f->name; f++)
        printf("|%s", f->name);
    printf(")\\\\b)+$\"}");
}

static bool takes_auto(const Key *key) {
    return key->default_text && strcmp(key->default_text, "auto") == 0;
}

static void print_number(const Key *key) {
    const Range *r = key->range;
    printf("\"anyOf\": [{\"type\": \"%s\"", key->type == KEY_COUNT ? "integer" : "number");
    if (r)
        printf(", \"%s\": %s", r->open ? "exclusiveMinimum" : "minimum",
               text_of_number(r->low).text);
    if (r && r->high < 1e300)
        printf(", \"%s\": %s", r->open ? "exclusiveMaximum" : "maximum",
               text_of_number(r->high).text);
    printf("}, {\"$ref\": \"#/definitions/%s\"}%s]", formula_name(key->variables).text,
           takes_auto(key) ? ", {\"const\": \"auto\"}" : "");
}

static void print_choice(const Key *key) {
    printf("\"enum\": [");
    for (int n = 0; key->choices[n]; n++)
        printf("%s\"%s\"", n ? ", " : "", key->choices[n]);
    printf("%s]", key->choices == truths ? ", false, true" : "");
}

static void print_choices(const Key *key, bool has_scalars) {
    const char *scalar = has_scalars && key->takes_scalars ? ", {\"type\": \"string\"}" : "";
    printf("\"anyOf\": [{\"type\": \"array\", \"items\": {\"anyOf\": [{");
    print_choice(key);
    printf("}%s]}}, {", scalar);
    print_choice(key);
    printf("}%s]", scalar);
}

/* Without the links of the reference page, which lead nowhere in an editor. */
static void print_description(const Key *key) {
    printf("\"description\": \"");
    for (const char *c = key->help; *c; c++)
        if (c[0] == ']' && c[1] == '(')
            c = strchr(c, ')');
        else if (*c != '[')
            printf("%s%c", strchr("\"\\", *c) ? "\\" : "", *c);
    if (key->unit)
        printf(" (%s)", key->unit);
    if (key->variables)
        printf("; may be a formula of %s", formula_variables_text(key->variables).text);
    if (key->default_text)
        printf("; default: %s", key->default_text);
    printf("\", ");
}

static bool is_shape(const Key *key) {
    return key->type == KEY_SHAPE || strcmp(key->name, "sdf") == 0;
}

static void print_demands(const Key *section) {
    int count = 0;
    for (const Key *key = section->keys; key->name; key++)
        if (key->required)
            printf("%s\"%s\"", count++ ? ", " : "\"required\": [", key->name);
    printf("%s", count ? "], " : "");
    count = 0;
    for (const Key *key = section->keys; key->name; key++)
        if (is_shape(key) && !key_find(section, "acceleration")) /* a force needs none */
            printf("%s{\"required\": [\"%s\"]}",
                   count++ ? ", " : "\"if\": {\"type\": \"object\"}, \"then\": {\"oneOf\": [",
                   key->name);
    printf("%s", count ? "]}, " : "");
}

static void print_value(const Key *key, int indent);

static void print_property(const Key *key, const char *name, int indent) {
    printf("\n%*s\"%s\": {", indent, "", name);
    print_description(key);
    print_value(key, indent);
    printf("}");
}

static void print_map(const Key *section, int indent) {
    const bool may_be_empty = section->type == KEY_SECTION && section != &scene_root;
    printf("\"type\": %s, ", may_be_empty ? "[\"object\", \"null\"]" : "\"object\"");
    print_demands(section);
    const Key *scalar = key_find(section, ANY_SCALAR);
    if (scalar)
        print_property(scalar, "additionalProperties", indent + 2);
    printf("%s, \"properties\": {", scalar ? "" : "\"additionalProperties\": false");
    if (section == &scene_root)
        printf("\n%*s\"$schema\": {\"type\": \"string\"},", indent + 2, "");
    int count = 0;
    for (const Key *key = section->keys; key->name; key++)
        if (key != scalar) {
            printf("%s", count++ ? "," : "");
            print_property(key, key->name, indent + 2);
        }
    printf("\n%*s}", indent, "");
}

/* The text that may stand for a whole section. */
static void print_shorthand(const Key *key) {
    if (key->shorthand)
        print_shorthand(key->keys);
    else
        print_value(key, 0);
}

static void print_section(const Key *key, int indent) {
    if (key->shorthand) {
        printf("\"anyOf\": [{");
        print_shorthand(key);
        printf("}, {");
    }
    print_map(key, indent);
    printf("%s", key->shorthand ? "}]" : "");
}

static void print_plain_value(const Key *key, int indent) {
    switch (key->type) {
    case KEY_NUMBER:
    case KEY_COUNT:
        print_number(key);
        break;
    case KEY_VECTOR:
        printf("\"type\": \"array\", \"minItems\": %d, \"maxItems\": 3, \"items\": {",
               key_components(key, 2));
        print_number(key);
        printf("}");
        break;
    case KEY_TEXT:
        printf("\"type\": [\"string\", \"number\"], \"minLength\": 1");
        if (strcmp(key->name, "name") == 0)
            printf(", \"maxLength\": %d, \"pattern\": \"^(?!\\\\.\\\\.?$)[^/]*$\"", SCENE_MAX_NAME);
        break;
    case KEY_CHOICE:
        if (key->takes_scalars)
            printf("\"anyOf\": [{\"type\": \"string\"}, {");
        print_choice(key);
        printf("%s", key->takes_scalars ? "}]" : "");
        break;
    case KEY_CHOICES:
        print_choices(key, true);
        break;
    case KEY_POINTS:
        printf("\"type\": \"array\", \"minItems\": 3, \"items\": {\"type\": \"array\", "
               "\"minItems\": 2, \"maxItems\": 2, \"items\": {");
        print_number(key);
        printf("}}");
        break;
    case KEY_SECTION:
    case KEY_SHAPE:
        print_section(key, indent);
        break;
    case KEY_LIST:
        printf("\"type\": [\"array\", \"null\"], \"items\": {");
        print_map(key, indent);
        printf("}");
    }
}

static void print_value(const Key *key, int indent) {
    const bool takes_keyframes = key->variables & USES_TIME;
    printf("%s", takes_keyframes ? "\"anyOf\": [{\"$ref\": \"#/definitions/keyframes\"}, {" : "");
    print_plain_value(key, indent);
    printf("%s", takes_keyframes ? "}]" : "");
}

static bool is_foreign(const Key *key, int model) {
    bool any = !key_is_for(key, model);
    for (const Key *inner = key->keys; inner && inner->name; inner++)
        any |= is_foreign(inner, model);
    return any;
}

/* Forbids the keys of the other model, but for a section that is empty. */
static void print_foreign(const Key *section, int model) {
    printf("%s{\"properties\": {", section->type == KEY_LIST ? "{\"items\": " : "");
    int count = 0;
    for (const Key *key = section->keys; key->name; key++) {
        if (!is_foreign(key, model) || strcmp(key->name, ANY_SCALAR) == 0)
            continue;
        printf("%s\"%s\": ", count++ ? ", " : "", key->name);
        if (key_is_for(key, model))
            print_foreign(key, model);
        else
            printf("%s", key->type == KEY_SECTION ? "{\"type\": \"null\"}" : "false");
    }
    printf("}}%s", section->type == KEY_LIST ? "}" : "");
}

static bool names_scalars(const Key *key) {
    bool any = key->takes_scalars || strcmp(key->name ? key->name : "", ANY_SCALAR) == 0;
    for (const Key *inner = key->keys; inner && inner->name; inner++)
        any |= names_scalars(inner);
    return any;
}

/* Forbids any other name where a scalar's could stand. */
static void print_without_scalars(const Key *section) {
    printf("%s{", section->type == KEY_LIST ? "{\"items\": " : "");
    if (section->takes_scalars) {
        if (section->type == KEY_CHOICE)
            print_choice(section);
        else
            print_choices(section, false);
        printf("}");
        return;
    }
    int count = 0;
    for (const Key *key = section->keys; key_find(section, ANY_SCALAR) && key->name; key++)
        if (strcmp(key->name, ANY_SCALAR) != 0)
            printf("%s\"%s\"", count++ ? ", " : "\"propertyNames\": {\"enum\": [", key->name);
    printf("%s\"properties\": {", count ? "]}, " : "");
    count = 0;
    for (const Key *key = section->keys; key->name; key++)
        if (strcmp(key->name, ANY_SCALAR) != 0 && names_scalars(key)) {
            printf("%s\"%s\": ", count++ ? ", " : "", key->name);
            print_without_scalars(key);
        }
    printf("}}%s", section->type == KEY_LIST ? "}" : "");
}

int main(void) {
    printf("{\n  \"$schema\": \"http://json-schema.org/draft-07/schema#\",\n"
           "  \"title\": \"A scene for wisp\",\n  ");
    print_map(&scene_root, 2);
    printf(",\n  \"if\": {\"required\": [\"model\"], \"properties\": {\"model\": {\"const\": "
           "\"%s\"}}},\n  \"then\": ",
           model_names[MODEL_SCHROEDINGER]);
    print_foreign(&scene_root, MODEL_SCHROEDINGER);
    printf(",\n  \"else\": ");
    print_foreign(&scene_root, MODEL_SMOKE);
    printf(",\n  \"allOf\": [{\"if\": {\"anyOf\": [{\"required\": [\"scalars\"]}, {\"required\": "
           "[\"combustion\"]}]}, \"else\": ");
    print_without_scalars(&scene_root);
    printf("}],\n  \"definitions\": {\n");
    puts("    \"keyframes\": {\"type\": \"object\", \"required\": [\"keys\"], "
         "\"additionalProperties\": false, \"properties\": {\"keys\": {\"type\": \"array\", "
         "\"minItems\": 1, \"items\": {\"type\": \"array\", \"minItems\": 2, \"maxItems\": 2}}, "
         "\"ease\": {\"enum\": [\"linear\", \"smooth\", \"step\"]}}},");
    for (int n = 0; n < COUNT_OF(variable_sets); n++) {
        print_formula(variable_sets[n]);
        puts(n + 1 < COUNT_OF(variable_sets) ? "," : "");
    }
    puts("  }\n}");
    return 0;
}
