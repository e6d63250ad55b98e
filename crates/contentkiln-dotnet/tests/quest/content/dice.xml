<?xml version="1.0" encoding="utf-8"?>
<XnaContent xmlns:Generic="System.Collections.Generic">
  <Asset Type="Quest.Dice"><Face>3</Face></Asset>
</XnaContent>
