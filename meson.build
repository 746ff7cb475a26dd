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
  ],
)

cc = meson.get_compiler('c')
python = import('python').find_installation()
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

# Back ends, fastest first. `isa` picks each module's sources.
backends = {}
if host_machine.cpu_family() == 'aarch64'
  # For macOS, Clang assumes an M1 whatever -march says, and would use its instructions anywhere.
  generic = host_machine.system() == 'darwin' ? cc.get_supported_arguments('-mcpu=generic') : []
  backends += {
    'neon-sha3': {
      'isa': 'neon',
      'args': ['-march=armv8.2-a+crypto+sha3'],
      'features': 'KR_CPU_NEON | KR_CPU_AES | KR_CPU_PMULL | KR_CPU_SHA256 | KR_CPU_RDM | KR_CPU_SHA3 | KR_CPU_SHA512',
    },
    # A Raspberry Pi 5. It has a Keccak of its own, and otherwise runs the code of `neon` wherever a
    # family has no use for its extensions.
    'neon-rdm': {
      'isa': 'neon',
      'args': generic + ['-march=armv8.2-a+crypto', '-mtune=cortex-a76'],
      'features': 'KR_CPU_NEON | KR_CPU_AES | KR_CPU_PMULL | KR_CPU_SHA256 | KR_CPU_RDM',
      'borrows': 'neon',
    },
    'neon-aes': {
      'isa': 'neon',
      'args': generic + ['-march=armv8-a+crypto'],
      'features': 'KR_CPU_NEON | KR_CPU_AES | KR_CPU_SHA256',
    },
    'neon': {
      'isa': 'neon',
      'args': generic + ['-march=armv8-a', '-mtune=cortex-a72'],
      'features': 'KR_CPU_NEON',
    },
  }
elif host_machine.cpu_family() == 'x86_64'
  avx2_args = ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt', '-maes', '-mpclmul']
  avx512_args = ['-mgfni', '-mvaes', '-mvpclmulqdq']
  foreach extension : ['f', 'bw', 'dq', 'vl', 'vbmi', 'vbmi2', 'vnni', 'bitalg', 'vpopcntdq']
    avx512_args += '-mavx512' + extension
  endforeach
  simde = get_option('simde')
  # avx512 has never been timed, so it comes second and is never the default.
  backends += {
    'avx2': {'isa': 'x86', 'bits': 256, 'args': avx2_args, 'features': 'KR_CPU_AVX2'},
    'avx512': {
      'isa': 'x86',
      'bits': 512,
      'args': avx2_args + (simde ? ['-DKR_SIMDE', '-Wno-psabi', '-O1'] : avx512_args),
      'features': simde ? 'KR_CPU_AVX2' : 'KR_CPU_AVX2 | KR_CPU_AVX512',
    },
  }
elif wasm
  # An engine without SIMD refuses the whole module, so there is no feature to test at run time.
  backends += {'wasm-simd': {'isa': 'wasm', 'args': ['-msimd128'], 'features': '0'}}
endif
backends += {'ref': {'isa': 'ref', 'args': [], 'features': '0'}}

# The flags of every back end, and of those that are being built.
all_backend_args = {}
backend_args = {}
foreach name, backend : backends
  all_backend_args += {
    name: backend['args'] + [
      '-DKR_BACKEND=' + name.underscorify(),
      '-DKR_NEON=@0@'.format((backend['isa'] == 'neon').to_int()),
      '-DKR_WASM=@0@'.format((backend['isa'] == 'wasm').to_int()),
      '-DKR_X86=@0@'.format(backend.get('bits', 0)),
    ],
  }
  if get_option('backends').length() == 0 or name in get_option('backends')
    backend_args += {name: all_backend_args[name]}
  endif
endforeach

# A unit is a list of sources with one set of flags: [name, sources, flags]. The folders below add
# units to the library, and to the kernel table that only the harness links.
units = []
kernel_units = []
implementation_rows = []
kernel_rows = []

subdir('codegen')
subdir('common')
subdir('polymul')
subdir('schemes')

objects = {}
foreach target, members : {'library': units, 'kernels': kernel_units}
  found = []
  foreach unit : members
    found += static_library(
      unit[0].underscorify(),
      unit[1],
      c_args: unit[2],
      include_directories: includes,
      build_by_default: false,
    ).extract_all_objects(recursive: false)
  endforeach
  objects += {target: found}
endforeach

foreach name, rows : {'implementations.inc': implementation_rows, 'kernels.inc': kernel_rows}
  configure_file(input: 'schemes/rows.inc.in', output: name, configuration: {'ROWS': '\n'.join(rows)})
endforeach

libkemrank = static_library(
  'kemrank',
  files('common/cpu.c', 'schemes/api.c', 'schemes/operations.c', 'schemes/random.c', 'schemes/table.c'),
  objects: objects['library'],
  include_directories: includes,
  install: true,
)
install_headers('include/kemrank.h')
import('pkgconfig').generate(libkemrank, description: 'Kyber, ML-KEM, Saber and NTRU')

libkernels = static_library(
  'kemrank_kernels',
  'schemes/kernel_table.c',
  objects: objects['kernels'],
  include_directories: includes,
  build_by_default: false,
)

# For programs that use the private headers. Cross-built ones are static, for QEMU and the model.
kemrank_internal = declare_dependency(link_with: [libkernels, libkemrank], include_directories: includes)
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
if import('fs').is_dir('tests')  # an installed package has none
  subdir('tests')
endif
