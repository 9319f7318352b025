gpumem_trace: 1
geometry: {file: imported.geometry, checksum: "768e6c39afc93310"}
captured: true
resources:
  albedo: {format: rgba8, size: [128, 96], memoryless: true}
  depth: {format: d32f, size: [128, 96]}
  lit: {format: rgba8, size: [128, 96]}
  samples: {format: rgba8, size: [128, 96], samples: 4, memoryless: true}
  resolved: {format: rgba8, size: [128, 96]}
  toned: {format: rgba8, size: [128, 96], usage: [storage], alias: lit}
  Swapchain Image 129: {format: bgra8, size: [128, 96]}
  Buffer 170: {bytes: 4KiB}
depth_images:
  - {resource: depth, depth: $0}
frames:
  - commands:
      - pass: draw to albedo
        event: 6
        split_by: barrier
        color:
          - {resource: albedo, load: clear, store: dont_care, contents: {blocks: [32, 24], codes: $1}}
          - {resource: lit, load: clear, store: store, contents: {blocks: [32, 24], codes: $2}}
        depth: {resource: depth, load: load, store: store, contents: {blocks: [32, 24], codes: $3}}
        draw_defaults: {vertex_bytes: 0, output_bytes: 24, index_bytes: 0}
        draws:
          - {event: 10, mesh: {instances: 2, positions: $4, indices: $5}, depth_test: less_equal, writes: [albedo]}
          - {event: 11, mesh: {positions: $6, indices: $5}, depth_test: less_equal, writes: [albedo]}
          - {event: 17, mesh: {positions: $7, indices: $5}, depth_test: off, writes: [lit], fetch: [albedo]}
      - pass: draw to samples
        event: 20
        split_by: barrier
        color:
          - {resource: samples, load: clear, store: dont_care, resolve: resolved, contents: {blocks: [32, 24], codes: $8}, resolve_contents: {blocks: [32, 24], codes: $9}}
        draws:
          - {event: 23, mesh: {instances: 2, positions: $10, indices: $5, uvs: $11}, vertex_bytes: 0, output_bytes: 24, index_bytes: 0, textures: [lit]}
      - {dispatch: compute toned, event: 28, reads: [{resource: resolved, wrap: repeat, estimated: true}], writes: [{resource: toned, mip: 0, wrap: repeat, estimated: true, contents: {blocks: [32, 24], codes: $9}}], threads: 12288}
      - {copy: copy to Swapchain Image 129, event: 30, from: toned, to: Swapchain Image 129, contents: {blocks: [32, 24], codes: $9}}
      - {readback: {resource: toned, rect: [0, 0, 32, 32]}, event: 31, mode: sync}
      - {present: Swapchain Image 129, event: 35}
