# These run on the machine that builds, whatever the library is built for.
add_languages('c', native: true)
foreach name : ['pipeline', 'tracer']
  shared_module(name, name + '.c', name_prefix: '', name_suffix: 'so', native: true)
endforeach
