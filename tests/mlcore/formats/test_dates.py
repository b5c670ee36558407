import datetime

import pytest


def table(*dates):
    return "id;date;text\n" + "".join(f"{number};{date};Clear.\n" for number, date in enumerate(dates))


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-18", "2024/3/18", "2024.03.18", "20240318", "20240318235900", "202403182359"),
        *("2024-03-18T23:59:00-05:00", "2024-03-18 00:00:00.000", "45369", "45369,75", "1710720000000"),
        *("18/03/2024", "18.3.24", "3/18/2024 11:05 PM", "18-03-2024 kl. 09.30", "lun. 18/03/2024"),
        *(
            "March 18, 2024",
            "18-MAR-24",
            "18MAR2024:09:30:00",
            "Mon Mar 18 09:30:00 +0100 2024",
            "18th Mar 2024",
        ),
        *(
            "lundi 18 mars 2024 à 9h30",
            "18 de marzo de 2024",
            "18. marts 2024",
            "18. März 2024",
            "18 Μαρτίου 2024",
        ),
    ],
)
def test_a_date_is_read_in_each_usual_spelling(read, written):
    assert read(table(written))[0].date == datetime.date(2024, 3, 18)


def test_french_june_and_july_are_told_apart(read):
    assert [record.date.month for record in read(table("mar. 4 juin 2024", "1er juil. 2024"))] == [6, 7]


def test_a_late_row_settles_the_order_for_the_whole_column(read):
    assert [record.date.month for record in read(table("03/04/2024", "2024-05-06", "12/13/2024"))] == [
        3,
        5,
        12,
    ]


def test_no_order_is_needed_where_both_give_the_same_date(read):
    assert read(table("04/04/2024"))[0].date == datetime.date(2024, 4, 4)


def test_an_empty_or_null_date_is_no_date(read):
    assert [record.date for record in read(table("", "NULL", "N/A", "0000-00-00"))] == [None] * 4


def test_rows_in_both_orders_are_refused_naming_both(refusal):
    message = refusal(table("18/03/2024", "03/19/2024"))

    assert "line 3" in message
    assert "line 2" in message


def test_a_date_that_contradicts_the_given_order_is_refused(refusal):
    assert "'18/03/2024' cannot be read month first" in refusal(table("18/03/2024"), date_order="mdy")


@pytest.mark.parametrize(
    "written", ["2024-02-30", "31/31/2024", "2024", "March 2024", "202403", "Large effusion"]
)
def test_what_is_not_a_date_is_refused_by_its_line(refusal, written):
    message = refusal(table("2024-01-01", written))

    assert "line 3: the date" in message
    assert "effusion" not in message
