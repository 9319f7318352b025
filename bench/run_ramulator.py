"""Runs an LD/ST stream through Ramulator 2.1, for dram_speed.

Usage: run_ramulator.py CHECKOUT STANDARD CHANNELS QUEUE_DEPTH INTERLEAVE_BURSTS STREAM
Prints the simulated nanoseconds, and the CPU seconds that simulating took without reading the stream.
"""

import importlib
import sys
import time

# For each standard: Ramulator's controller, device, organisation and timings, and its clock in ns.
STANDARDS = {
    "lpddr5-6400": ("LPDDR5", "LPDDR5", "LPDDR5_8Gb_x16", "LPDDR5_6400", 1.25),
    "ddr4-3200": ("GenericDDR", "DDR4", "DDR4_8Gb_x8", "DDR4_3200AA", 0.625),
    "gddr6-14000": ("GenericDDR", "GDDR6", "GDDR6_8Gb_x16", "GDDR6_14000_1350mV_double", 8 / 14),
}


def main(checkout: str, standard: str, channels: str, depth: str, interleave: str, stream: str) -> None:
    sys.path.insert(0, f"{checkout}/python")
    peer = importlib.import_module("ramulator")
    controller, device, organisation, timings, clock_ns = STANDARDS[standard]
    controllers = [
        getattr(peer.controller, controller)(
            dram=getattr(peer.dram, device)(org_preset=organisation, timing_preset=timings),
            scheduler=peer.scheduler.FRFCFS(),
            refresh_manager=peer.refresh_manager.AllBank(),
            row_policy=peer.row_policy.Open(),
            addr_mapper=peer.addr_mapper.RoBaRaCoCh(),
            read_buffer_size=int(depth),
            write_buffer_size=int(depth),
        )
        for _ in range(int(channels))
    ]
    mapper = peer.channel_mapper.CacheLineInterleave(interleave_bits=int(interleave).bit_length() - 1)
    memory = peer.memory_system.GenericDRAM(clock_ratio=1, controllers=controllers, channel_mapper=mapper)
    # The front end offers requests fast enough never to be the limit.
    front_end = peer.frontend.LoadStoreTrace(clock_ratio=2 * int(channels), path=stream)
    simulation = peer.Simulation(front_end, memory)
    start_s = time.process_time()
    simulation.run()
    cpu_s = time.process_time() - start_s
    figures = simulation.stats["memory_system"]["controller"]
    cycles = (figures[0] if isinstance(figures, list) else figures)["cycles"]
    print(cycles * clock_ns, cpu_s)


if __name__ == "__main__":
    main(*sys.argv[1:])
