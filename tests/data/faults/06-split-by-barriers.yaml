# FNA3D ended the pass at every barrier, hazard or not: github.com/FNA-XNA/FNA3D/issues/165
# The size is ours.
gpumem_trace: 1
resources:
  screen: {format: rgba8, size: [1920, 1080]}
frames:
  - commands:
      - {pass: sky, color: [{resource: screen, load: clear}], draws: [{rect: [0, 0, 1920, 400]}]}
      - {pass: level, split_by: barrier, color: [{resource: screen}], draws: [{triangles: 500, coverage: 0.5}]}
      - {pass: player, split_by: barrier, color: [{resource: screen}], draws: [{rect: [900, 500, 64, 64], blend: true}]}
      - {pass: text, split_by: barrier, color: [{resource: screen}], draws: [{rect: [20, 20, 400, 40], blend: true}]}
      - {present: screen}
