# The default pipeline, after as many idle nodes as it has encoders.
nodes: [{use: import}, &idle {use: idle}, *idle, *idle, *idle, *idle, *idle, {use: default.yaml}, {use: export}]
