// Linked into a program, in front of its `main`. It speaks the warm protocol of docs/sandbox.md.
// A case finds the last one's leavings on the stack, so this suits only a language that cannot read them.
#include "lend.c"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { CONTROL = 3, MAX_ARGUMENTS = 64 << 10, MAX_PEAK_KIB = 32 << 10 };

int __real_main(int, char **, char **);

static void receive(char *bytes, long length) {
    for (long got; length > 0; bytes += got, length -= got)
        if ((got = read(CONTROL, bytes, length)) <= 0) _exit(0);
}

static void serve_case(char *name, char **env) {
    char digits[9] = {0}, reply[99];
    receive(digits, 8);
    long length = atol(digits), count = 1;
    if (length > MAX_ARGUMENTS) _exit(0);
    char words[length + 1], *arguments[length + 2];
    receive(words, length);
    arguments[0] = name;
    for (char *word = words; word < words + length; word += strlen(word) + 1) arguments[count++] = word;
    arguments[count] = 0;

    pid_t child = lending_fork();
    if (!child) {
        close(CONTROL);
        exit(__real_main(count, arguments, env));
    }
    int status;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) < 0) _exit(0);
    // The peak of borrowed memory never falls, so after a large case the server starts anew.
    int is_spent = used.ru_maxrss > MAX_PEAK_KIB || waitpid(-1, 0, WNOHANG) >= 0;
    long cpu = (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
    write(CONTROL, reply, sprintf(reply, "done %d %ld %d %ld\n", status, used.ru_maxrss, is_spent, cpu));
}

int __wrap_main(int count, char **arguments, char **env) {
    // A cold run has no such descriptor. By the name, the judge knows a program that holds this server.
    if (write(CONTROL, "GolfWarm", 0) < 0) return __real_main(count, arguments, env);
    dprintf(CONTROL, "ready 1000\n");
    for (;;) serve_case(arguments[0], env);
}
