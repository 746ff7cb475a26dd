project(
  'kemrank',
  'c',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.3',
  default_options: [
    'buildtype=release',
    'c_std=gnu11',
    'cpp_std=c++17',
    'warning_level=2',
    'default_library=static',
  ],
)

cc = meson.get_compiler('c')
# The generators read TOML, so they need Python 3.11 or later.
python = import('python').find_installation(modules: ['tomllib'])
includes = include_directories('.', 'include')

wasm = host_machine.cpu_family() == 'wasm32'
if wasm
  # Every engine that we support has these, with or without SIMD.
  add_project_arguments('-mbulk-memory', '-msign-ext', language: 'c')
endif

# A debug build asserts the kernels' bounds: see common/bounds.h.
if get_option('buildtype') == 'debug'
  add_project_arguments('-DKR_CHECK_BOUNDS', language: 'c')
endif

# At -O0, Clang's quick instruction selectors would divide even by a constant.
if cc.get_id() == 'clang' and ('-O0' in get_option('c_args') or get_option('optimization') in ['0', 'plain'])
  add_project_arguments(cc.get_supported_arguments('-mllvm=-fast-isel=false', '-mllvm=-global-isel=false'), language: 'c')
endif

# Without this pass, which -O2 has anyway, GCC rounds an array's variable length by a division.
if cc.get_id() == 'gcc' and host_machine.cpu_family() == 'x86_64'
  add_project_arguments('-fgcse', language: 'c')
endif

# Line tables let the cycle model name the source file behind each instruction.
if not get_option('debug') and not wasm
  add_project_arguments('-g1', language: 'c')
endif
if cc.get_id() == 'clang' and host_machine.system() == 'linux'
  add_project_arguments('-gdwarf-aranges', language: 'c')
endif

subdir('manifest')

# Each back end's flags, and the bits of common/cpu.h that it needs.
# For macOS, Clang assumes an M1 whatever -march says, and would use its instructions anywhere.
apple_silicon = host_machine.system() == 'darwin' and host_machine.cpu_family() == 'aarch64'
generic = apple_silicon ? cc.get_supported_arguments('-mcpu=generic') : []
avx2_args = ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt', '-maes', '-mpclmul']
avx512_args = ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl']
simde = get_option('simde')
compiling = {
  'neon-sha3': {
    'args': ['-march=armv8.2-a+crypto+sha3'],
    'features': 'KR_CPU_NEON | KR_CPU_AES | KR_CPU_PMULL | KR_CPU_SHA256 | KR_CPU_RDM | KR_CPU_SHA3 | KR_CPU_SHA512',
  },
  'neon-rdm': {
    'args': generic + ['-march=armv8.2-a+crypto', '-mtune=cortex-a76'],
    'features': 'KR_CPU_NEON | KR_CPU_AES | KR_CPU_PMULL | KR_CPU_SHA256 | KR_CPU_RDM',
  },
  'neon-aes': {'args': generic + ['-march=armv8-a+crypto'], 'features': 'KR_CPU_NEON | KR_CPU_AES | KR_CPU_SHA256'},
  'neon': {'args': generic + ['-march=armv8-a', '-mtune=cortex-a72'], 'features': 'KR_CPU_NEON'},
  'avx2': {'bits': 256, 'args': avx2_args, 'features': 'KR_CPU_AVX2'},
  'avx512': {
    'bits': 512,
    'args': avx2_args + (simde ? ['-DKR_SIMDE', '-Wno-psabi', '-O1'] : avx512_args),
    'features': simde ? 'KR_CPU_AVX2' : 'KR_CPU_AVX2 | KR_CPU_AVX512',
  },
  'wasm-simd': {'args': ['-msimd128'], 'features': '0'},
  'ref': {'args': [], 'features': '0'},
}

# The back ends of this architecture, the flags of each, and those of the ones that are being built.
backends = {}
all_backend_args = {}
backend_args = {}
foreach name, described : manifest['backends']
  backend = described + compiling[name]
  backends += {name: backend}
  all_backend_args += {
    name: backend['args'] + [
      '-DKR_BACKEND=' + name.underscorify(),
      '-DKR_NEON=@0@'.format((backend['isa'] == 'neon').to_int()),
      '-DKR_WASM=@0@'.format((backend['isa'] == 'wasm').to_int()),
      '-DKR_X86=@0@'.format(backend.get('bits', 0)),
    ],
  }
  if backend['built'] == 1
    backend_args += {name: all_backend_args[name]}
  endif
endforeach

# A unit is a list of sources with one set of flags: [name, sources, flags], and optionally the name
# of a unit that it always goes with. The folders below add units to the library, and to the kernel
# table that only the harness links.
units = []
kernel_units = []
# A part is what a command can ask for, such as an id: {part: the units that it needs}.
parts = {}
# {part: its line of the table}
implementation_rows = {}
kernel_rows = {}
product_rows = {}

subdir('codegen')
subdir('common/vector')
subdir('common')
subdir('polymul')
subdir('schemes')

objects = {}
libraries_of = {}
foreach target, members : {'library': units, 'kernels': kernel_units}
  found = []
  foreach unit : members
    name = unit[0].underscorify()
    intrinsics = [[], []]
    foreach flag, header : precompiled
      intrinsics = flag in unit[2] ? header : intrinsics
    endforeach
    found += static_library(
      name,
      [unit[1], intrinsics[0]],
      c_args: unit[2] + intrinsics[1],
      include_directories: includes,
      build_by_default: false,
    ).extract_all_objects(recursive: false)
    leader = unit.get(3, unit[0])
    libraries_of += {leader: libraries_of.get(leader, []) + [name]}
  endforeach
  objects += {target: found}
endforeach

# The command builds only the parts that it will run (cli/builds/selection.py). It finds their units
# in parts.json, names them in selection.h and their objects in selection.rsp, and then builds a
# program whose name ends in -selected.
part_libraries = {}
foreach part, needed : parts
  names = []
  foreach unit : needed
    names += libraries_of[unit]
  endforeach
  part_libraries += {part: ' '.join(names)}
endforeach
configure_file(output: 'parts.json', output_format: 'json', configuration: part_libraries)
if_selected = '#if !defined(KR_SELECTED) || defined(KR_HAS_@0@)\n@1@\n#endif'

foreach name, rows : {'implementations.inc': implementation_rows, 'kernels.inc': kernel_rows, 'products.inc': product_rows}
  lines = []
  foreach part, row : rows
    lines += if_selected.format(part.replace('+', 'p').underscorify(), row)
  endforeach
  configure_file(input: 'schemes/rows.inc.in', output: name, configuration: {'ROWS': '\n'.join(lines)})
endforeach

whole = {'sources': files('schemes/table.c'), 'objects': objects['library'], 'include_directories': includes}
exports = meson.current_source_dir() / 'include/kemrank.map'
public_library = library(
  'kemrank',
  kwargs: whole,
  link_args: host_machine.system() == 'darwin' ? ['-Wl,-exported_symbol,_kemrank_*'] : ['-Wl,--version-script=' + exports],
  link_depends: exports,
  soversion: 0,
  install: true,
)
install_headers('include/kemrank.h')
import('pkgconfig').generate(public_library, description: 'Kyber, ML-KEM, Saber and NTRU')

# A shared library hides the private symbols, which the harness and the tests need.
libkemrank = public_library
if get_option('default_library') != 'static'
  libkemrank = static_library('kemrank_private', kwargs: whole, build_by_default: false)
endif

libkernels = static_library(
  'kemrank_kernels',
  'schemes/kernel_table.c',
  objects: objects['kernels'],
  include_directories: includes,
  build_by_default: false,
)

# For programs that use the private headers. Cross-built ones are static, for QEMU and the model.
kemrank_internal = declare_dependency(link_with: [libkernels, libkemrank], include_directories: includes)
selected_objects = declare_dependency(
  compile_args: '-DKR_SELECTED',
  link_args: '@selection.rsp',
  include_directories: includes,
)
kemrank_selected = declare_dependency(sources: files('schemes/table.c'), dependencies: selected_objects)
program_link_args = meson.is_cross_build() and host_machine.system() == 'linux' ? ['-static'] : []
if wasm
  # Meson wraps two or more libraries in --start-group, which wasm-ld refuses.
  kemrank_internal = declare_dependency(
    objects: [libkernels.extract_all_objects(recursive: true), libkemrank.extract_all_objects(recursive: true)],
    include_directories: includes,
  )
  # The default stack is 64 KiB. Placed first in memory, it traps when it overflows.
  program_link_args = ['-Wl,--stack-first', '-Wl,-z,stack-size=@0@'.format(4 * 1024 * 1024)]
endif

subdir('harness')
if get_option('model')
  subdir('model')
endif
if wasm and import('fs').is_file('wasm/meson.build')
  subdir('wasm')
endif
if get_option('tests') and import('fs').is_dir('tests')  # an installed package has none
  subdir('tests')
endif
