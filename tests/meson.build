# C tests. A folder appends [name, sources, flags] to `c_tests`; `meson test NAME` builds and runs
# one, under QEMU in a cross build.
c_tests = []
unit_flags = {}
foreach unit : units
  unit_flags += {unit[0]: unit[2]}
endforeach
foreach folder : ['common', 'polymul', 'kyber', 'saber', 'ntru', 'ntruprime', 'memory', 'harness']
  subdir(folder)
endforeach

foreach entry : c_tests
  header = [[], []]
  foreach flag, found : precompiled
    header = flag in entry[2] ? found : header
  endforeach
  program = executable(
    'test-' + entry[0],
    [entry[1], header[0]],
    c_args: entry[2] + header[1],
    dependencies: kemrank_internal,
    link_args: program_link_args,
    build_by_default: false,
  )
  test(entry[0], program, timeout: 600)
endforeach
