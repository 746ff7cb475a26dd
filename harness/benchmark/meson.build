# Google Benchmark from the tree that `benchmark_source` names. Debian has no static one.

tree = meson.project_source_root() / get_option('benchmark_source')
if not import('fs').is_file(tree / 'include/benchmark/benchmark.h')
  error(f'benchmark_source: @tree@ has no include/benchmark/benchmark.h')
endif
listing = run_command(python, '-c', 'import os, sys; print(*sorted(os.listdir(sys.argv[1])))', tree / 'src', check: true)
benchmark_sources = []
foreach name : listing.stdout().split()
  if name.endswith('.cc') and name != 'benchmark_main.cc'
    benchmark_sources += files(tree / 'src' / name)
  endif
endforeach

# include_directories() refuses an absolute path inside the project, where the cache may be.
benchmark_args = ['-isystem' + tree / 'include', '-DBENCHMARK_STATIC_DEFINE']
google_benchmark = declare_dependency(
  compile_args: benchmark_args,
  link_with: static_library(
    'benchmark',
    benchmark_sources,
    cpp_args: benchmark_args + ['-DNDEBUG', '-DHAVE_POSIX_REGEX', '-DBENCHMARK_VERSION="unknown"'],
    # It runs only between the reads of the counter, so a quick build matters more than its speed.
    override_options: ['optimization=1', 'warning_level=0', 'werror=false'],
    build_by_default: false,
  ),
)
