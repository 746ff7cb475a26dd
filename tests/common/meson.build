hash_cases = {}
foreach runner : ['keccak', 'nineties']
  hash_cases += {
    runner: custom_target(
      output: f'@runner@_cases.h',
      command: [python, files('hash_cases.py'), runner],
      capture: true,
      build_by_default: false,
    ),
  }
endforeach

# The choices whose permutations test_lanes.c counts.
counted_lanes = {'neon': 'x1', 'neon-rdm': 'staggered', 'neon-sha3': 'staggered', 'avx2': 'x4', 'avx512': 'x8', 'wasm-simd': 'x2'}
foreach name, runners : hash_runners
  flags = backend_args[name] + ['-DFEATURES=(@0@)'.format(backends[name]['features'])]
  if name != 'ref' and 'keccak' in runners
    choice = keccaks[name][counted_lanes[name]]
    sources = files('test_lanes.c') + choice['runner']
    c_tests += [[f'lanes-@name@', sources, flags + choice['args'] + ['-UKR_BACKEND', '-DKR_BACKEND=mock']]]
  endif
  if 'keccak' in runners
    c_tests += [[f'parts-@name@', files('test_parts.c', '../support/needs_features.c'), flags + ['-O1']]]
  endif
  foreach runner : runners
    sources = [files('test_hash.c'), hash_cases[runner]]
    args = flags + [f'-DRUNNER=@runner@', f'-DCASES="tests/common/@runner@_cases.h"']
    c_tests += [[f'@runner@-@name@', sources, args]]
  endforeach
endforeach
