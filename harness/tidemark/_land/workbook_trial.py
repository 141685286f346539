"""A program that loads every sheet of a workbook, with no more memory than it is told.

calamine copies a shared string into each cell that has it, and aborts the process when memory runs out.
"""

import resource
import sys

from python_calamine import CalamineWorkbook, SheetTypeEnum

if __name__ == "__main__":
    most, hard = int(sys.argv[1]), resource.getrlimit(resource.RLIMIT_DATA)[1]
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (most if hard == resource.RLIM_INFINITY else min(most, hard), hard))
    workbook = CalamineWorkbook.from_filelike(sys.stdin.buffer)
    for sheet in workbook.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet:
            workbook.get_sheet_by_name(sheet.name)
