# The programs of `kemrank check --constant-time`.
if host_machine.system() != 'linux'
  subdir_done()
endif

foreach name : meson.is_cross_build() ? ['trials'] : ['trials', 'taint']
  executable(
    'kemrank-' + name,
    name + '.c',
    'subject.c',
    link_with: libkemrank,
    include_directories: includes,
    # Addresses at run time are then those in the file, and the loader saves nothing on the stack.
    link_args: program_link_args + ['-no-pie', '-Wl,-z,now'],
    build_by_default: false,
  )
endforeach

# All of the library's machine code and no other, even with -flto.
shared_module(
  'whole',
  link_whole: libkemrank,
  name_prefix: '',
  link_args: ['-nostdlib'],
  build_by_default: false,
)
