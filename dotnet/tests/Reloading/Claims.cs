using System.Runtime.CompilerServices;

namespace Reloading;

internal static class Claims
{
    public static void Expect(bool isSo, [CallerArgumentExpression(nameof(isSo))] string claim = "")
    {
        if (!isSo)
        {
            throw new InvalidOperationException($"not so: {claim}");
        }
    }

    public static void Await(string claim, Func<bool> isSo) => Expect(SpinWait.SpinUntil(isSo, TimeSpan.FromMinutes(1)), claim);
}
