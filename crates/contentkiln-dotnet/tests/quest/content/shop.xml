<?xml version="1.0" encoding="utf-8"?>
<XnaContent xmlns:Generic="System.Collections.Generic">
  <Asset Type="Quest.Shop">
    <Stock>
      <Item>
        <Key>rope</Key>
        <Value><Id>rope</Id></Value>
      </Item>
      <Item>
        <Key>axe</Key>
        <Value Type="Quest.Weapon">
          <Id>axe</Id>
          <Title>Old axe</Title>
          <Rarity>Common</Rarity>
          <Tags><Item><Name>sharp</Name></Item></Tags>
          <Damage><Low>1.5</Low><High>4</High></Damage>
        </Value>
      </Item>
    </Stock>
    <Scale Type="Quest.Item"><Id>scale</Id><Tier>9</Tier></Scale>
    <Hours Type="Generic:List[int]">9 17</Hours>
    <Address><Item1>4</Item1><Item2>Mill Lane</Item2></Address>
  </Asset>
</XnaContent>
