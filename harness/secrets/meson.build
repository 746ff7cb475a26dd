# The programs of `kemrank check --constant-time`.
if host_machine.system() != 'linux'
  subdir_done()
endif

programs = {'trials': ['trials.c', 'wiping.c']}
if not meson.is_cross_build()
  programs += {'taint': ['taint.c']}
endif
if host_machine.cpu_family() == 'x86_64'
  programs += {'steps': ['steps.c', 'trials.c', '../steps/stepper.c', '../probe/features.c', '../support/text.c']}
endif

foreach name, sources : programs
  foreach suffix, library : {'': kemrank_internal, '-selected': kemrank_selected}
    executable(
      f'kemrank-@name@@suffix@',
      sources,
      'subject.c',
      c_args: '-D_GNU_SOURCE',
      dependencies: library,
      # Addresses at run time are then those in the file, and the loader saves nothing on the stack.
      link_args: program_link_args + ['-no-pie', '-Wl,-z,now'],
      build_by_default: false,
    )
  endforeach
endforeach

# All of the selection's machine code and no other, even with -flto.
shared_module(
  'whole-selected',
  dependencies: kemrank_selected,
  name_prefix: '',
  link_args: ['-nostdlib'],
  build_by_default: false,
)
