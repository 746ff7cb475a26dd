# The pipeline runs on the machine that builds, whatever the library is built for.
add_languages('c', native: true)
shared_module('pipeline', 'pipeline.c', name_prefix: '', name_suffix: 'so', native: true)
