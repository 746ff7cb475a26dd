# The harness on a mocked system, around a library with planted faults. The Python tests drive it.
if harness_found
  executable(
    'mocked-harness',
    files('mocks/UnifiedSource.cpp', 'mocks/mock.c', 'mocks/planted.c'),
    dependencies: [timing, kemrank_internal],
    include_directories: includes,
    link_args: harness_link_args,
    build_by_default: false,
  )
endif
