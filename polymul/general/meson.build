general_modules = files('../../manifest/ring.py', '../../manifest/turns.py', '../../manifest/library.toml', '../../codegen/search.py')
foreach module : ['__init__', '__main__', 'arithmetic', 'chains', 'ends', 'layers', 'leaves', 'method', 'ntt',
                  'primes', 'program', 'proposals']
  general_modules += files('generate' / module + '.py')
endforeach

general_command = [python, '-m', 'polymul.general.generate', '@OUTPUT@']
general_writing = {'env': codegen_env, 'depend_files': [codegen_sources, general_modules]}
