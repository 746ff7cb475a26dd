# Sets `precompiled`, {a back end's -DKR_BACKEND flag: [a source, more flags]}, for the targets that
# have that flag.
#
# GCC takes longer to read its intrinsics than to compile most of our files, so each back end reads
# them once. Where a file's flags differ too much from these, GCC reads the plain header instead.
precompiled = {}
plain_release = get_option('buildtype') == 'release' and get_option('c_args').length() == 0
if cc.get_id() != 'gcc' or cc.version().version_compare('<12') or not plain_release or simde
  subdir_done()
endif

as_meson_does = ['-O3', '-g1', '-fPIC', '-std=' + get_option('c_std'), '-D_FILE_OFFSET_BITS=64']
foreach name, flags : backend_args
  if backends[name]['isa'] == 'ref'
    continue
  endif
  header = configure_file(input: 'intrinsics.h', output: f'@name@.h', copy: true)
  compiled = custom_target(
    input: header,
    output: f'@name@.h.gch',
    command: [cc.cmd_array(), as_meson_does, flags, '-I@SOURCE_ROOT@',
              '-MD', '-MF', '@DEPFILE@', '-x', 'c-header', '@INPUT@', '-o', '@OUTPUT@'],
    depfile: f'@name@.h.d',
  )
  uses = ['-include', meson.current_build_dir() / f'@name@.h', '-Wno-invalid-pch', '-fpch-deps']
  precompiled += {'-DKR_BACKEND=' + name.underscorify(): [compiled, uses]}
endforeach
