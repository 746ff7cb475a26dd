# The probe, which checks, and the harness, which checks and then times.

# The rows of workloads/backend.c.
backend_rows = []
foreach name, flags : backend_args
  shake = backends[name]['shake'].underscorify()
  if shake != ''
    backend_rows += if_selected.format(f'keccak_@shake@', f'KR_SHAKE("@name@", kr_common_@shake@_keccak)')
  endif
  lender = backends[name]['lender'].underscorify()
  if f'kyber-@lender@' in ring_units
    backend_rows += if_selected.format(f'shared_kyber_@lender@', f'KR_ADAPTER("@name@", kr_kyber_@lender@_adapter)')
  endif
endforeach
configure_file(
  input: '../schemes/rows.inc.in',
  output: 'backends.inc',
  configuration: {'ROWS': '\n'.join(backend_rows)},
)

# A program comes with the whole library, and under a second name with a selection. Its own copies
# of the tables then take the place of those in the archives.
libraries = {
  '': kemrank_internal,
  '-selected': declare_dependency(
    sources: files('../schemes/kernel_table.c', 'workloads/backend.c'),
    include_directories: '.',
    dependencies: kemrank_selected,
  ),
}

libprobe = static_library(
  'kemrank_probe',
  files(
    'probe/answer.c',
    'workloads/backend.c',
    'probe/compare.c',
    'probe/features.c',
    'workloads/kem_workload.c',
    'probe/list.c',
    'probe/probe.c',
    'workloads/product_workload.c',
    'support/guarded.c',
    'support/text.c',
    'workloads/task.c',
    'workloads/workload.c',
  ),
  include_directories: includes,
  build_by_default: false,
)

foreach suffix, library : libraries
  executable(
    'kemrank-probe' + suffix,
    'probe/main.c',
    link_with: libprobe,
    dependencies: library,
    link_args: program_link_args,
    build_by_default: false,
  )
endforeach

if get_option('model')
  static_library(
    'kemrank_lone_peer',
    files('probe/hybrid.c', 'probe/lone_peer.c', 'probe/peers.c'),
    c_args: '-DKR_STATIC=1',
    include_directories: includes,
    build_by_default: false,
  )
endif

subdir('secrets')
subdir('steps')

wanted = get_option('harness')
harness_found = false
if wanted.allowed() and add_languages('cpp', native: false, required: wanted)
  if get_option('benchmark_source') == ''
    google_benchmark = dependency('benchmark', version: '>=1.7.1', required: wanted)
  else
    subdir('benchmark')
  endif
  harness_found = google_benchmark.found()
endif
if not harness_found
  subdir_done()
endif

# pkg-config comes first, so that PKG_CONFIG_PATH can offer a newer PAPI than the system's.
papi_wanted = get_option('papi').disable_auto_if(host_machine.system() != 'linux')
papi = dependency('', required: false)
if papi_wanted.allowed()
  papi = dependency('papi', method: 'pkg-config', required: false)
  if not papi.found()
    papi = cc.find_library('papi', has_headers: 'papi.h', required: papi_wanted)
  endif
endif

# A system's Google Benchmark is a shared library, even for a cross build.
harness_link_args = get_option('benchmark_source') == '' ? [] : program_link_args
timing_needs = [google_benchmark, papi, dependency('threads'), dependency('dl')]
timing_args = [
  '-DKR_HAVE_PAPI=@0@'.format(papi.found().to_int()),
  '-DKR_STATIC=@0@'.format(('-static' in harness_link_args).to_int()),
]
# All of the harness but its main function, which the tests replace.
libtiming = static_library(
  'kemrank_timing',
  files(
    'probe/hybrid.c',
    'probe/peers.c',
    'timing/UnifiedSource.cpp',
    'timing/shares.c',
    'timing/stack.c',
    'timing/ticks.c',
    'timing/watchdog.c',
  ),
  c_args: timing_args,
  cpp_args: timing_args,
  dependencies: timing_needs,
  include_directories: includes,
  build_by_default: false,
)
timing = declare_dependency(
  link_whole: libtiming,
  link_with: libprobe,
  compile_args: timing_args,
  dependencies: timing_needs,
)

foreach suffix, library : libraries
  executable(
    'kemrank-harness' + suffix,
    'timing/main.cpp',
    dependencies: [timing, library],
    link_args: harness_link_args,
    build_by_default: suffix == '',
  )
endforeach
