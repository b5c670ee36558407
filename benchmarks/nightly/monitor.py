"""The processor time of the monitor's page, on the web benchmark's archive.

python -m benchmarks.nightly.monitor [--home FOLDER] [--reports 100000]
"""

from benchmarks.prevalence import speed

if __name__ == "__main__":
    speed.main("monitor/", [""], __doc__)
