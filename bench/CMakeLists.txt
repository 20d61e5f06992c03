add_program(bench_bind EXCLUDE_FROM_ALL bench_bind.c)
add_program(bench_chart EXCLUDE_FROM_ALL bench_chart.c)
