# C tests. A folder appends [name, sources, flags] to `c_tests`; `meson test NAME` builds and runs
# one, under QEMU in a cross build.
c_tests = []
foreach folder : ['common', 'polymul', 'kyber', 'saber', 'ntru', 'memory', 'harness']
  subdir(folder)
endforeach

foreach entry : c_tests
  program = executable(
    'test-' + entry[0],
    entry[1],
    c_args: entry[2],
    dependencies: kemrank_internal,
    link_args: program_link_args,
    build_by_default: false,
  )
  test(entry[0], program, timeout: 600)
endforeach
