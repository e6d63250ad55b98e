// Many fields that share one signature of some 37,000 names.
using Eight = Habits.Wordy.Of<int, int, int, int, int, int, int, int>;

namespace Habits.Wordy
{
    using Second = Of<Eight, Eight, Eight, Eight, Eight, Eight, Eight, Eight>;
    public class Of<A, B, C, D, E, F, G, H> { }

    namespace Deep
    {
        using Third = Of<Second, Second, Second, Second, Second, Second, Second, Second>;

        namespace Deeper
        {
            using Fourth = Of<Third, Third, Third, Third, Third, Third, Third, Third>;

            public class Fields
            {
                private Of<Fourth, Fourth, Fourth, Fourth, Fourth, Fourth, Fourth, Fourth>
                    a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15,
                    b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11, b12, b13, b14, b15,
                    c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11, c12, c13, c14, c15;
            }
        }
    }
}
