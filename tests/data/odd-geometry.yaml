# What real frames do to a rasteriser, on targets of awkward sizes.
gpumem_trace: 1
resources:
  one: {format: rgba8, size: 1x1, keep: true}
  odd: {format: rgb8, size: 37x19, mips: 3, keep: true}
  big: {format: d24s8, size: 65x33}
  ms: {format: r8, size: 17x3, samples: 8}
  flat: {format: r8, size: 17x3}
  tex: {format: astc_6x6, size: 7x5, mips: 3, layers: 2}
frames:
  - commands: []
  - commands:
      - {pass: empty, color: one}
      - {pass: none, size: 3x3, draws: {fullscreen: true}}
      - {pass: tiny, color: one, depth: big, draws: [{triangles: 0}, {triangles: 9, overdraw: 3, textures: tex}, {rect: [0, 0, 0, 0]}, {fullscreen: true, instances: 0}]}
      - pass: odd
        color: {resource: odd, load: clear}
        depth: {resource: big, load: clear}
        draw_defaults: {textures: tex, stencil: {pass: increment}}
        draws:
          - mesh: {positions: [], indices: []}
          - mesh:
              positions: [[.nan, 0, 0, 1], [0, .inf, 0, 1], [1, 1, 0, 0], [-1, 1, 0.5, -1], [3e38, -3e38, 0.5, 1], [-1, -1, 0.5, 1], [1, -1, 0.5, 1e-38], [0, 1, 0.5, 1]]
              indices: [0, 5, 7, 1, 5, 7, 2, 5, 7, 3, 5, 7, 4, 5, 7, 6, 5, 7, 5, 5, 5, 5, 7, 7]
              uvs: [0, 0, 1, .nan, 1e30, 0, 0, 0, 1, 1, 0, 1, -5, 5, 1, 0]
          - {mesh: {topology: lines, positions: [[-9, 0, 0, 1], [1, 1, 0, 0], [.nan, 0, 0, 1]], indices: [0, 1, 1, 2, 0, 0]}, line_width: 300}
          - {mesh: {topology: points, positions: [[0, 0, 0, 1], [0, 0, 0, 1]], indices: [0, 1], point_sizes: [.nan, 1e30]}}
          - {triangles: 5, viewport: [0, 0, 0, 0]}
          - {rect: [-1000000, -1000000, 1000010, 1000010], scissor: [50, 50, 1, 1]}
      - {pass: ms, color: {resource: ms, resolve: flat}, area: [16, 2, 1, 1], draws: {triangles: 3}}
      - {copy: c, from: flat, to: {resource: odd, mip: 2}}
      - {dispatch: d}
      - {present: one}
