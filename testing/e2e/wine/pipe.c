// Reads a command's output until every process has closed the pipe. Wine's own `cmd` would use a file.

#include <stdio.h>

int main(int count, char **arguments) {
    FILE *pipe = count == 2 ? _popen(arguments[1], "r") : NULL;
    if (!pipe) return 2;
    for (int byte; (byte = fgetc(pipe)) != EOF;) putchar(byte);
    return _pclose(pipe);
}
