# The command that writes RING-KIND.h, once the ring's n is added, and what it needs.
ntru_generator = [python, '-m', 'schemes.ntru.generate', '@OUTPUT@']
ntru_generator_needs = {
  'env': codegen_env,
  'depend_files': [codegen_sources, files('__init__.py', '__main__.py', 'conjugates.py', 'divsteps.py', 'phi.py', 'sort.py')],
}
