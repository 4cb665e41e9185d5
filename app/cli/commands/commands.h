/* The subcommands. One that fails fills in `error`, which main reports. */
#ifndef WISP_APP_CLI_COMMANDS_COMMANDS_H
#define WISP_APP_CLI_COMMANDS_COMMANDS_H

#include "app/cli/options.h"

void command_demo(const Options *options, WispError *error);
void command_run(const Options *options, WispError *error);
void command_view(const Options *options, WispError *error);
void command_render(const Options *options, WispError *error);
void command_convert(const Options *options, WispError *error);
void command_plot(const Options *options, WispError *error);
void command_check(const Options *options, WispError *error);
void command_scenes(const Options *options, WispError *error);
void command_power(const Options *options, WispError *error);
void command_solve(const Options *options, WispError *error);
void command_engines(const Options *options, WispError *error);
void command_selftest(const Options *options, WispError *error);
void command_bench(const Options *options, WispError *error);

#endif
