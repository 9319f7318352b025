# Textured layers drawn back to front, then smoke: tiles keep the overdraw on chip and skip what is hidden.
gpumem_trace: 1
resources:
  screen: {format: rgba8, size: [1920, 1080]}
  depth:  {format: d32f, size: [1920, 1080]}
  art:    {format: rgba8, size: [4096, 4096], mips: 13}
frames:
  - commands:
      - pass: scene
        color: [{resource: screen, load: clear, store: store}]
        depth: {resource: depth, load: clear, store: dont_care}
        draws:
          - {triangles: 200000, overdraw: 4, order: back_to_front, textures: [art]}
          - {triangles: 4000, overdraw: 6, z: [0.02, 0.08], blend: true, depth_write: false, seed: 1}
      - {present: screen}
