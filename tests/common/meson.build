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

foreach name, runners : hash_runners
  flags = backend_args[name] + ['-DFEATURES=(@0@)'.format(backends[name]['features'])]
  if name != 'ref' and 'keccak' in runners
    sources = files('test_lanes.c') + keccaks[name]['runner']
    c_tests += [[f'lanes-@name@', sources, flags + keccaks[name]['args'] + ['-UKR_BACKEND', '-DKR_BACKEND=mock']]]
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
