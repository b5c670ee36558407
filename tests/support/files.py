"""Files as hospital systems and spreadsheets write them."""

import io

import xlsxwriter


def oru(*results, order="A1", status="F", issued="202405020900", patient="P1", **header):
    charset, kind, use = header.get("charset", ""), header.get("kind", "ORU^R01"), header.get("use", "P")
    return "".join(
        f"{segment}\r"
        for segment in [
            f"MSH|^~\\&|RIS|North|||{issued}||{kind}|1|{use}|2.5.1||{header.get('pointer', '')}||||{charset}",
            f"PID|1||{patient}^^^N^MR~other",
            f"OBR|1||{order}^RIS||||20240501{'|' * 15}{issued}|||{status}",
            *(result if result[3:4] == "|" else f"OBX|1|TX|R||{result}" for result in results),
        ]
    )


def workbook(number_format="General", **sheets):
    """Each sheet has its rows by their first cells. The format is that of the whole numbers."""
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "dd/mm/yyyy"}) as book:
        style = book.add_format({"num_format": number_format})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.add_write_handler(
                int, lambda it, row, column, cell, _=None: it.write_number(row, column, cell, style)
            )
            for place, row in rows.items():
                sheet.write_row(place, row)
            if name == "Hidden":
                sheet.hide()
    return out.getvalue()
