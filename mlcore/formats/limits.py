"""How much a file may hold. Each limit is far above real use, and is there to refuse a mistake quickly."""

MB = 2**20
GB = 2**30

LARGEST_UPLOAD = 4 * GB
# CSV, JSON, Parquet and HL7 are read a piece at a time. Other files are read whole, up to this size.
LARGEST_WHOLE = 512 * MB

# Reports pack about tenfold. A zip far beyond that would only fill the memory.
MOST_PACKING = 200
ALWAYS_UNPACKED = 50 * MB
MOST_UNPACKED = 8 * GB
MOST_UNPACKED_WORKBOOK = 2 * GB

LONGEST_TEXT = 1_000_000
LONGEST_NAME = 200
LONGEST_CODE = 100
DEEPEST_NESTING = 100

# Excel's own limit, at which it cuts a cell off.
LONGEST_CELL = 32_767
