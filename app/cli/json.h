/* Prints the program's one JSON object on standard output. A key is NULL inside a list. */
#ifndef WISP_APP_CLI_JSON_H
#define WISP_APP_CLI_JSON_H

#include "app/api/wisp.h"

void json_open(const char *key, char bracket); /* '{' or '[' */
void json_close(char bracket);

void json_text(const char *key, const char *text);
void json_number(const char *key, double number); /* null unless finite */
void json_bool(const char *key, bool value);

/* Opens the object with the engine, the device and the precision. */
void json_open_result(const WispEngineInfo *engine);
void json_grid(const WispGrid *grid);

/* Whether an object has been opened and not closed. */
bool json_is_open(void);

#endif
