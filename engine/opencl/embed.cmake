# cmake -DTEXT=preprocessed -DOUTPUT=source.c -P embed.cmake
# Writes the text as a C string, with a name for each kernel that forms.h marked in it.
file(READ "${TEXT}" text)
string(REGEX MATCHALL "_arguments_type, *[A-Za-z0-9_]+" names "${text}")
list(TRANSFORM names REPLACE ".*, *(.*)" "const char *const \\1 = text")
list(JOIN names ";\n" definitions)
string(REGEX REPLACE "([\\\"?])" "\\\\\\1" text "${text}")
string(REPLACE "\n" "\\n\"\n\"" text "${text}")
file(WRITE "${OUTPUT}" "static const char text[] = \"${text}\";\n${definitions};\n")
