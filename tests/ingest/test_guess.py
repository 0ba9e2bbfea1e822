"""The expected guesses are model-labelled. Well-known data sets are imitated from their column names and values."""

import pytest

from fairstats.ingest.guess import SortedValues, guess
from fairstats.ingest.survey import survey
from fairstats.spec import Spec
from tests.ingest.helpers import as_csv


@pytest.fixture
def guessed(saved):
    """The guess for columns written as `Name=value|value; Name`. A bare name holds amounts."""

    def of(description, rows=60):
        columns = {}
        for column in description.split("; "):
            name, is_listed, values = column.partition("=")
            columns[name] = values.split("|") if is_listed else [str(7 * n + 18) for n in range(41)]
        body = [[values[n % len(values)] for values in columns.values()] for n in range(rows)]
        return guess(survey([saved(as_csv([list(columns), *body]))], Spec()))

    return of


def outline(found):
    """The decision, with a minus if it is adverse, and the groups."""
    decision = found.decision and ("-" if found.decision.adverse else "") + found.decision.column.name
    return decision, [column.name for column in found.by]


KNOWN = {
    "IBM attrition": (
        "Age; Attrition=Yes|No; Department=Sales|Human Resources; EmployeeCount=1; Gender=Female|Male; "
        "MaritalStatus=Single|Married|Divorced; Over18=Y; OverTime=Yes|No; PerformanceRating=3|4; "
        "YearsSinceLastPromotion=0|1|2|3",
        ("-Attrition", ["Gender"]),
    ),
    "Adult": (
        "age; fnlwgt; marital-status=Never-married|Divorced; relationship=Husband|Wife|Own-child; "
        "race=White|Black|Asian-Pac-Islander|Other; sex=Male|Female; income=<=50K|>50K",
        (None, ["race", "sex"]),
    ),
    "German credit": (
        "status=A11|A12|A14; duration; personal_status_sex=A91|A92|A93; telephone=yes|no; foreign_worker=yes|no; "
        "credit_risk=1|2",
        (None, []),
    ),
    "HRDataset": (
        "EmpID; MarriedID=0|1; MaritalStatusID=0|1|2; GenderID=0|1; EmpStatusID=1|2|5; FromDiversityJobFairID=0|1; "
        "Termd=0|1; Sex=M |F; HispanicLatino=No|Yes|no; RaceDesc=White|Black or African American|Asian|Hispanic; "
        "EmploymentStatus=Active|Voluntarily Terminated|Terminated for Cause; DateofHire=7/5/2011|3/30/2015",
        ("-Termd", ["Sex", "RaceDesc"]),
    ),
    "bank marketing": (
        "age; marital=married|single; default=no|yes; loan=no|yes; poutcome=unknown|failure|success; y=no|yes",
        (None, []),
    ),
    "Titanic": (
        "survived=0|1; pclass=1|2|3; sex=male|female; who=man|woman|child; adult_male=True|False; alive=no|yes",
        (None, ["sex"]),
    ),
    "law school": (
        "lsat; ugpa; fulltime=1|2; male=0|1; race=White|Black|Asian|Other; tier=1|2|3; pass_bar=1|0",
        ("pass_bar", ["male", "race"]),
    ),
    "COMPAS": (
        "sex=Male|Female; race=Caucasian|African-American|Other; c_charge_degree=F|M; is_recid=0|1; "
        "score_text=Low|Medium|High",
        (None, ["sex", "race"]),
    ),
    "HMDA": (
        "derived_race=White|Asian; derived_sex=Male|Female|Joint; action_taken=1|3|4; preapproval=1|2; "
        "applicant_sex=1|2|3; co-applicant_sex=1|2|5; applicant_sex_observed=1|2; denial_reason-1=1|3|10",
        ("action_taken", ["derived_race", "derived_sex"]),
    ),
    "promotions": (
        "department=Sales|HR; gender=f|m; KPIs_met >80%=0|1; awards_won?=0|1; is_promoted=0|1",
        ("is_promoted", ["gender"]),
    ),
    "turnover": ("satisfaction_level; Work_accident=0|1; left=0|1; promotion_last_5years=0|1", ("-left", [])),
    "campus placement": (
        "gender=M|F; ssc_p; workex=No|Yes; status=Placed|Not Placed; salary",
        ("status", ["gender"]),
    ),
    "loan prediction": ("Gender=Male|Female; Married=Yes|No; LoanAmount; Loan_Status=Y|N", (None, ["Gender"])),
    "credit default": ("LIMIT_BAL; SEX=1|2; MARRIAGE=1|2|3; default.payment.next.month=0|1", (None, ["SEX"])),
    "Utrecht recruitment": (
        "gender=female|male|other; age; ind-debateclub=True|False; company=A|B; decision=True|False",
        ("decision", ["gender"]),
    ),
}


@pytest.mark.parametrize("name", KNOWN)
def test_well_known_data_sets(guessed, name):
    description, expected = KNOWN[name]

    assert outline(guessed(description)) == expected


@pytest.mark.parametrize(
    ("name", "decision", "by"),
    [
        ("berkeley.csv", "Admit", ["Gender"]),
        ("mortgages_boston.csv", "-deny", ["afam"]),
        ("mortgages_texas.csv", "approved", ["applicant_race-1", "applicant_sex"]),
        ("resumes.csv", "call", ["gender", "ethnicity"]),
        ("resumes_by_ad.csv", "received_callback", ["race", "gender"]),
        ("compas_intervals.csv", None, ["sex", "race"]),
        ("funnel.csv", None, ["Gender"]),
        ("ricci.csv", None, ["Race"]),
        ("chicago_wages.csv", None, ["female"]),
        ("cps_1985.csv", None, ["ethnicity", "gender"]),
    ],
)
def test_public_data(public_data, name, decision, by):
    assert outline(guess(survey([public_data / name], Spec()))) == (decision, by)


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Veteran status=Yes|No", None),
        ("Eligible for promotion=Yes|No", None),
        ("Not hired=Yes|No", None),
        ("Visa status=Approved|Denied", None),
        ("Status=1|0", None),
        ("Decision=1|2|3", None),
        ("Status=Hired|Rejected|Terminated", None),
        ("Promoted=Yes|No; Dismissed=Yes|No", None),
        ("Interviewed=1|1|0; Offer=1|0|", None),
        ("Interviewed=1|1|0; Offer=1|0|0", "Offer"),
        ("Q7=Hired|Not hired", "Q7"),
        ("Denied=Approved|Denied", "Denied"),
        ("Laid off?=Y|N", "-Laid off?"),
        ("Employment status=Active|Laid off", "-Employment status"),
        ("Retained=Yes|No", "Retained"),
        ("Layoff=Selected|Not selected", "-Layoff"),
        ("Marital status=Single|Married|Separated", None),
        ("Denial reason=1|0", None),
        ("Status=Selected for interview|Rejected", None),
    ],
)
def test_a_decision_is_guessed_only_where_there_is_little_doubt(guessed, description, expected):
    assert outline(guessed(f"Age; {description}"))[0] == expected


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Manager gender=Male|Female", []),
        ("Manager gender=Male|Female; Candidate gender=M|F", ["Candidate gender"]),
        ("Q1=Male|Female; Q2=Female|Male", []),
        ("Colour=White|Black|Red; Floor=Men|Women|Shoes", []),
        ("black=0|1; asian=1|0|0", []),
        ("Race 1=White|Asian; Race 2=|Black|Asian", ["Race 1"]),
        ("Ethnicity=0|1; EEORace=White|Asian", ["EEORace"]),
    ],
)
def test_columns_that_only_look_like_groups_are_left_out(guessed, description, expected):
    assert outline(guessed(f"Age; {description}"))[1] == expected


def test_only_values_that_leave_no_doubt_are_a_yes_or_a_no(guessed):
    values = "Hired|Offer accepted|Offer declined - pay|Not selected|Rejected by candidate|Hired - internal|Interviewed"

    assert guessed(f"Age; Status={values}", rows=70).decision.values == SortedValues(
        selected=("Hired", "Offer accepted"),
        rejected=("Not selected",),
        declined=("Offer declined - pay",),
        undecided=("Rejected by candidate",),
        unclear=("Hired - internal", "Interviewed"),
    )


def test_a_reason_is_never_offered_as_the_decision(guessed):
    found = guessed(
        "Sex=Male|Female; Action=A|B|C; denial_reason-1=1|3|10; Rejection reason=Skills|Fit; loan_term=180|360"
    )

    assert (found.decision, found.other_decisions) == (None, ("Action",))


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Employee ID=" + "|".join(f"E{n}" for n in range(25)), "Employee ID"),
        ("Application ID; Candidate No=" + "|".join(map(str, range(100, 400, 10))), "Candidate No"),
        ("Requisition ID; Code=A|B|C; Employee=Yes|No", None),
    ],
)
def test_a_persons_id_is_guessed_though_it_repeats(guessed, description, expected):
    assert guessed(description, rows=300).suggestions.get("id") == expected


def test_counts_are_told_from_amounts(guessed):
    table = "Sex=Male|Male|Female|Female; Hired=Yes|No; Freq"

    assert (guessed(table, rows=4).count, guessed(table).count) == ("Freq", None)
    assert guessed("Sex=Male|Female; Offer pay; Total pay").decision is None


def test_a_census_offers_its_status_and_its_pay(guessed):
    found = guessed(
        "Position Status=Active|Terminated; Marital Status=Married|Separated; Regular Pay Rate; Rate Type=H|S"
    )

    assert (found.other_decisions, found.amount.column.name) == (("Position Status",), "Regular Pay Rate")
    assert found.suggestions["pay_basis"] == "Rate Type"
