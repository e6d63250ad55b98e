using System.Collections.Generic;

namespace Data;

public class Rules
{
    public int Lives { get; set; }

    public int Score { get; set; }

    public List<Monster> Monsters { get; set; } = [];
}

public class Monster
{
    private static int _count;

    public int Id { get; } = ++_count;

    public string Name { get; set; } = "";

    public int Health { get; set; }
}
