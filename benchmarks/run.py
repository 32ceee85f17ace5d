"""Run the benchmarks, or those that are named, and print a Markdown table.

xvfb-run python benchmarks/run.py [NAME...]
"""

import sys

import commands
import plots
import scans
import watching
import whole_folders
import window

BENCHMARKS = (
    *(scans.docs, scans.slow_peers, scans.source, scans.untuned, scans.rescan, scans.office),
    *(scans.exact, scans.small, scans.api, scans.scale, scans.settings, scans.avx2, scans.kernel),
    *(scans.small_files, scans.revisions),
    *(window.launch, window.responsiveness, window.diffs, window.cleaning, commands.clean),
    *(
        whole_folders.folder_report,
        whole_folders.agreement,
        whole_folders.merge,
        window.many_folders,
    ),
    *(watching.latency, watching.memory, plots.plot_time, plots.plot_accuracy),
)


def main(names):
    known = {benchmark.__name__: benchmark for benchmark in BENCHMARKS}
    if unknown := set(names) - set(known):
        sys.exit(f"unknown: {', '.join(unknown)}. Choose from: {', '.join(known)}")
    print("| Work | Measured |\n|---|---|")
    for name in names or known:
        for what, how in known[name]():
            print(f"| {what} | {how} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
