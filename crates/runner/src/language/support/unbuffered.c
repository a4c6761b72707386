/* Runs a program, built with -Dmain=golfed_main, so that a crash loses none of its output. */
#include <stdio.h>
#undef main

int golfed_main();

int main(int count, char **arguments, char **environment) {
    setvbuf(stdout, NULL, _IONBF, 0);
    return golfed_main(count, arguments, environment);
}
