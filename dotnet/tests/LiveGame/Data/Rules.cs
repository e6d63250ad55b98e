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
    public string Name { get; set; } = "";

    public int Health { get; set; }
}
