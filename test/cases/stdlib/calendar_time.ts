import time


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


moment = time.gmtime(1_700_000_000.9)
print(moment, moment.tm_year, moment[:3], moment[-2], len(moment), moment.tm_gmtoff, time.gmtime(-0.5)[:6])
print(time.strftime("%Y-%m-%d %H:%M:%S %a %B %j %I%p %z %% é", moment), time.asctime(time.gmtime(86400)), repr(time.strftime("")))
print(time.strftime("%x %X", (2024, 0, 0, 1, 2, 3, 0, 0, 0)), moment > time.gmtime(0), moment == tuple(moment))
print(time.mktime(time.localtime(123456789)), time.localtime().tm_year > 2000, len(time.ctime()))
attempt(lambda: time.strftime("%b", (2024, 13, 1, 0, 0, 0, 0, 1, 0)))
attempt(lambda: time.strftime("%Y", (2**40, 1, 1, 0, 0, 0, 0, 1, 0)))
attempt(lambda: time.strftime("%Y", (2024, 1)))
attempt(lambda: time.gmtime(2**62))
attempt(lambda: time.gmtime(float("nan")))
