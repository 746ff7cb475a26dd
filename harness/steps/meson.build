# The program of benchmarks/intel_estimate.py.
if host_machine.system() == 'linux' and host_machine.cpu_family() == 'x86_64'
  executable(
    'kemrank-record-selected',
    files('../probe/hybrid.c', '../probe/peers.c', 'record.c', 'stepper.c'),
    c_args: ['-D_GNU_SOURCE', '-DKR_STATIC=0'],
    link_with: libprobe,
    dependencies: [libraries['-selected'], dependency('dl')],
    build_by_default: false,
  )
endif
