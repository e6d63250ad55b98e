<?xml version="1.0" encoding="utf-8"?>
<XnaContent xmlns:Generic="System.Collections.Generic">
  <Asset Type="Quest.Core.Range[Quest.Core.Rarity][]">
    <Item><Low>Common</Low><High>Rare</High></Item>
  </Asset>
</XnaContent>
