/* The linker starts here, so that a program whose main returns nothing exits with 0. */
void __real_main(int, char **, char **);

int __wrap_main(int count, char **arguments, char **environment) {
    __real_main(count, arguments, environment);
    return 0;
}
