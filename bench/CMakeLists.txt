add_program(bench_bind EXCLUDE_FROM_ALL bench_bind.c)
