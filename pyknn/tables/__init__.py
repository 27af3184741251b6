# SPDX-License-Identifier: MIT
"""Turn files into tables of typed columns. Nothing here knows about models.

`read_table`, in reader.py, goes through these steps:

1. sources.py opens the file and reads its text in blocks.
2. dialects.py detects the delimiter, and layout.py and headers.py find the titles and the header.
   An ARFF file declares all of that, and arff.py reads its declarations and its rows.
3. body.py splits the rest into columns of cells, which storage.py keeps in little memory.

The result is a `Table` (table.py), whose cells are still text. When a column is asked for:

4. columns.py marks its missing values.
5. inference.py finds which kind (kinds.py, dates.py) reads all the other cells.
6. ambiguity.py chooses between two readings that both fit, or asks the user to choose.

bitmaps.py and frames.py make tables from images and from Python values, totals.py removes a row
of totals, and samples.py makes synthetic data.
"""
