from fairstats.cores import worked_ahead


def test_work_done_ahead_is_done_once_and_any_other_when_asked():
    calls = []

    def square(number):
        calls.append(number)
        return number * number

    result = worked_ahead(square, [*range(100), 5])

    assert [result(number) for number in (99, 5, 5, 200)] == [9801, 25, 25, 40_000]
    assert sorted(calls) == [*range(100), 200]
