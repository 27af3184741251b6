"""A table's rows and columns, as Python code sees them."""

import io

import pytest

from pyknn import Table, read_table

MIXED = (
    "n,size,day,ok,colour\n1,$1.50,1970-01-03,yes,red\n2,NA,,no,?\n3,$4,1970-01-01 12:00,,blue\n"
)
ROWS = [[1.0, 1.5, 2.0, 1.0, "red"], [2.0, None, None, 0.0, None], [3.0, 4.0, 0.5, None, "blue"]]


def read(text):
    return read_table(io.StringIO(text))


def test_iterating_gives_typed_rows():
    rows = list(read(MIXED))
    assert rows == ROWS
    assert [type(value) for value in rows[0]] == [float, float, float, float, str]


@pytest.mark.parametrize("index", range(-3, 3))
def test_indexing_counts_from_either_end(index):
    assert read(MIXED)[index] == ROWS[index]


@pytest.mark.parametrize("index", [3, -4])
def test_indexing_past_the_end_is_an_index_error(index):
    with pytest.raises(IndexError):
        read(MIXED)[index]


def test_declared_categories_stay_text_and_are_read_once(monkeypatch):
    table = read("@relation r\n@attribute x real\n@attribute y {0,1}\n@data\n1.5,0\n2,1\n")
    assert table[0] == [1.5, "0"]
    monkeypatch.delattr(Table, "cells")
    assert table[1] == [2.0, "1"]


def test_rows_of_python_values_come_back_typed():
    table = Table.from_rows([{"x": 1, "y": "a"}, {"x": None, "y": "b"}])
    assert list(table) == [[1.0, "a"], [None, "b"]]


def test_a_column_knows_its_name_and_position():
    table = read(MIXED)
    size, colour = table.column(1), table.column(4)
    assert (size.name, size.position, size.kind.unit, size.categorical) == ("size", 1, "$", False)
    assert (colour.name, colour.position, colour.categorical) == ("colour", 4, True)
    assert colour.values == ["red", "", "blue"]
